"""Static figures. `belief_samples.visualization` exports the public ones."""
