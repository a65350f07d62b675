"""The limits on pictures, in the app and on the command line alike."""

MOST_CLASSES = 10
MOST_PICTURES = 5000
LONGEST_NAME = 60  # characters, of a class
MOST_PIXELS = 65_000_000  # in one picture
FILE_BYTES = 50_000_000  # of one picture's file
UNPACKED_BYTES = 4_000_000_000  # of all the pictures' files together
MOST_ENTRIES = 50_000  # files of any kind, in a folder or a zip
