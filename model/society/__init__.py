"""What a run does not change: the network, trust, likelihoods and priors."""
