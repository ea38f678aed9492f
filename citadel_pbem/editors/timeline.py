"""Stepping through a game's history."""

from ..chain.verdict import Verdict
from ..picture.level import Marks, breach_picture
from ..picture.playback import scene_at
from ..picture.scene import Scene, position_at, scene_of_view
from ..rules.events import Moved, Searched, Woke
from ..rules.levels import level_of
from ..rules.movement import way_home
from ..rules.position import Breach, Position, View
from ..story.ending import talisman_hiding_place
from .orders import OrdersDraft


class Timeline:
    """Which moment of a game is in view, and what the board shows then.

    A draft of orders, or an illegal turn, is one more step after the last turn. The last step is `live`.
    """

    def __init__(self, view: View, draft: OrdersDraft | None = None, illegal: Verdict | None = None) -> None:
        self.view = view
        self.draft = draft
        self.illegal = illegal
        self.turns = len(view.chapters)
        self.turn = self.turns  # the number of the turn in view
        self.event: int | None = None  # the index of the event in view, or None for the whole turn
        self.live = True

    def go_live(self) -> None:
        self.go_to(self.turns)
        self.live = True

    def go_to(self, turn: int, event: int | None = None) -> None:
        self.turn = turn
        self.event = event
        self.live = False

    def step(self, steps: int) -> None:
        """Go forward, or back if `steps` is negative. It stops at either end."""
        current = self.length if self.live else self.turn
        destination = max(1, current + steps)
        if destination >= self.length:
            self.go_live()
        else:
            self.go_to(destination)

    @property
    def length(self) -> int:
        return self.turns + 1 if self.draft or self.illegal else self.turns

    @property
    def breach(self) -> Breach | None:
        return self.illegal.breach if self.illegal and self.live else None

    @property
    def ordering(self) -> OrdersDraft | None:
        return self.draft if self.live else None

    @property
    def at_start(self) -> bool:
        return self.length == 1 if self.live else self.turn == 1

    @property
    def position(self) -> Position | None:
        """None if there is no board yet."""
        if self.ordering:
            return self.ordering.plan.after
        if self.breach and self.breach.position:
            return self.breach.position
        after_turn = self.view.chapters[self.turn - 1].position
        if after_turn is None or self.event is None:
            return after_turn
        return position_at(self.view, self.turn, self.event)

    def label(self) -> str:
        if self.illegal and self.live:
            return f"Turn {self.illegal.turn}: illegal"
        return "Your orders" if self.ordering else f"Turn {self.turn} of {self.turns}"

    def picture(self, cards_shown: bool) -> tuple[Scene | None, Marks]:
        """Without `cards_shown`, it gives away no face-down card."""
        view = self.view if cards_shown else self.view._replace(cards={})
        position = self.position
        if position is None:
            return None, Marks()
        if self.breach:
            return breach_picture(view, self.breach)

        if self.ordering:
            plan = self.ordering.plan
            marks = self.ordering.marks()
            is_begun = plan.orders.moves or plan.orders.actions  # Until then, the arrows are the opponent's.
            scene = scene_of_view(view, position, plan.events if is_begun else None)
        else:
            marks = Marks()
            scene = scene_at(view, self.turn, self.event)
        if not cards_shown:
            marks = marks._replace(wakeable=())
        return scene, marks._replace(way_home=way_home(position)[1:])

    def first_square_to_show(self) -> str:
        position = self.position
        if self.ordering and self.ordering.selected:
            return self.ordering.selected_square
        if self.breach:
            _, marks = breach_picture(self.view, self.breach)
            first_fault = next(iter(marks.faults), "")
            return first_fault or self.busiest_square()
        if position and position.ending:
            return position.talisman_at() or talisman_hiding_place(self.view) or self.busiest_square()
        return self.busiest_square()

    def busiest_square(self) -> str:
        """A square on the level where most is to be seen of this turn, or "" if there is no board yet."""
        chapter = self.view.chapters[self.turn - 1]
        if chapter.position is None:
            return ""

        squares = [event.square for event in (*chapter.outcome, *chapter.events) if isinstance(event, Searched | Woke)]
        squares += [event.path[-1] for event in chapter.events if isinstance(event, Moved)]
        squares += [unit.square for unit in chapter.position.on_board("good")]
        if not squares:
            return chapter.position.layout.main_entrance

        levels = [level_of(square) for square in squares]
        return max(squares, key=lambda square: levels.count(level_of(square)))
