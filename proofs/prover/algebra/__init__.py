"""Normal forms, each with its proof."""
