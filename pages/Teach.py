"""The teacher's page: set homework, mark hand-ins, or watch a class on the live board."""

from nn_core.live.address.forms.teach import teach_form
from ui.shell import browser, frame
from ui.shell.fields import draw
from ui.teach.drop_box import drop_box

form = teach_form(browser.place())
part = str(form.parts.value)

frame.bar("Teach")
draw(form.parts)
if part == "grade":
    browser.show(form.views[part], given=drop_box())
else:
    browser.show(form.views[part])
