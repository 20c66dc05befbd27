"""The trusted core: terms, the rules that make facts, and the checker behind the arithmetic rule. Private."""
