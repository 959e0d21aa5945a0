"""Training `compact` and `encoder`: what documents teach a network, and tuning it with PyTorch."""
