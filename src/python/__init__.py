"""The engine's binding for Python, and the Open WebUI function that the build joins from these files."""
