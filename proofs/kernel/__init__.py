"""The trusted core: terms, the rules that make facts, and the solver behind the arithmetic rule. Private."""
