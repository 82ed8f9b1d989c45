"""Untrusted searches for certificates, and the step builder."""
