"""`verify`: loading the library and users' files, and examining them in processes of their own. Private."""
