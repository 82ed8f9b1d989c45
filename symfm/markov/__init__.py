"""Classes and exact laws of finite Markov chains."""
