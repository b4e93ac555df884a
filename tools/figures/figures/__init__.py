"""Writes the figures of the manual from the records that come with gpulab."""
