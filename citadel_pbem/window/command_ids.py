"""This module names the commands that a menu entry, a key or a button can ask the window to run."""

from enum import StrEnum


class CommandId(StrEnum):
    """A `CommandId` names one command of the window. Its value is the label of its menu entry, if it has one."""

    # File
    NEW_GAME = "New game"
    PRACTICE = "Practice"
    OPEN_TURN = "Open turn…"
    OPEN_DOWNLOADS = "Open newest in Downloads"
    PASTE_TURN = "Paste a turn"
    CHECK_MAIL = "Check mail"
    SAVE_SETUP = "Save set-up…"
    EXPORT_BOARD = "Export board as picture…"
    EXPORT_STORY = "Export story as text…"
    BACK_UP = "Back up…"
    RESTORE = "Restore…"
    MAIL_ACCOUNT = "Mail account…"
    SETTINGS = "Settings…"
    OPEN_PROFILE = "Open another profile…"
    HOME = "Home"
    QUIT = "Quit"

    # Edit
    UNDO = "Undo"
    REDO = "Redo"
    SUGGEST_ORDERS = "Suggest orders"

    # View
    LARGER_TEXT = "Larger text"
    SMALLER_TEXT = "Smaller text"
    USUAL_TEXT = "Usual text"
    LEVEL_1 = "Level 1"
    LEVEL_2 = "Level 2"
    LEVEL_3 = "Level 3"
    LEVEL_4 = "Level 4"
    LEVEL_5 = "Level 5"
    LEVEL_6 = "Level 6"
    LEVEL_ABOVE = "Level above"
    LEVEL_BELOW = "Level below"

    # Board
    SELECT_NEXT_UNIT = "Select the next unit"
    SELECT_IDLE_UNITS = "Select all idle units"
    NEXT_TARGET = "Point at the next target"
    WAKE = "Wake it where it lies"
    SEND_IN_HERO = "Send in a hero"
    CHANGE_BREAK_OFF = "Change the break-off"
    CHANGE_LEADER = "Change the leader"
    TAKE_BACK = "Take back"
    MOVE_MARKER = "Move the marker to the cursor"
    REMOVE_MARKER = "Remove the marker"
    MOVE_CURSOR = "Move the cursor"
    CLICK_AT_CURSOR = "Click at the cursor"
    SHIFT_CLICK_AT_CURSOR = "Shift-click at the cursor"
    STEP_BACK = "Step back"
    STEP_FORWARD = "Step forward"
    GO_TO_START = "Go to the start"
    GO_TO_PRESENT = "Go to the present"
    GO_THROUGH_STORY = "Go through the story"

    # Game
    SIGN = "Sign…"
    WHAT_GOOD_SEES = "What Good sees"
    DETAILS = "Details…"
    RESIGN = "Resign…"

    # Help
    GUIDE = "Player's guide"
    RULES = "Rules"
    ABOUT = "About"

    # These are in no menu. They are what Enter and Escape do while no dialog is open.
    DEFAULT = "default"
    CANCEL = "cancel"

    @property
    def label(self) -> str:
        return self.value


LEVEL_COMMANDS = {
    1: CommandId.LEVEL_1,
    2: CommandId.LEVEL_2,
    3: CommandId.LEVEL_3,
    4: CommandId.LEVEL_4,
    5: CommandId.LEVEL_5,
    6: CommandId.LEVEL_6,
}
