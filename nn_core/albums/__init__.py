"""Learning from a visitor's own pictures. Only reading.py needs Pillow, which a browser lacks."""
