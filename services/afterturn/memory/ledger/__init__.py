"""How the windows of pipelines and extractions are committed."""
