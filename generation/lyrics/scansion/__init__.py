"""The Mandarin writer."""
