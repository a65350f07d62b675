"""The Step by step page: one example goes forward and backward through a small network."""

from ui.shell import browser, frame

frame.bar("Step by step")
browser.view("step_by_step/walkthrough", pdfs=True)
