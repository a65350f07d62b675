"""The homework that a teacher's link names."""

from ui.shell import browser, frame

with frame.bar("Homework"):
    browser.view("board/seat")
browser.view("homework/homework")
