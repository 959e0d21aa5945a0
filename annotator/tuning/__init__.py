"""Training a model with a tuned encoder: what documents teach a network, and tuning it with PyTorch."""
