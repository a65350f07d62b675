"""The homework that a teacher's link names."""

from ui.shell import browser, frame

frame.bar("Homework")
browser.view("homework")
