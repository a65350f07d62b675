"""The Code page: students write parts of the network, and their code runs in their own browser."""

from ui.shell import browser, frame

frame.bar("Code")
browser.view("code/code")
