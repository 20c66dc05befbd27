"""Looking for proofs and for points. A fault here can lose a verdict, but cannot make one."""
