"""The live board: the teacher's side and the student's."""
