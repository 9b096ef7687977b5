"""The English writer."""
