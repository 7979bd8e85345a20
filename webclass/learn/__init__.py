"""Learning from the user's labels: training and evaluating models, and keeping each site's wrappers up to date."""
