"""Checked theory, exact analysis and design of finite-memory hypothesis tests."""
