"""Finding certificates for the kernel's arithmetic rule. Nothing here is trusted."""
