"""Laying out the graph and the timeline, for the app and for exports."""
