"""What every other folder uses: reading input, display, Arb balls, and running a user's file."""
