"""Stepping through a game's history. A draft of orders, or an illegal turn, is one more step after the last turn."""

from ..chain.verdict import Verdict
from ..picture.breach import breach_picture
from ..picture.history import position_at
from ..picture.level import Marks
from ..picture.playback import scene_at
from ..picture.scene import Scene, scene_of_view
from ..rules.breach import Breach
from ..rules.events import Moved, Searched, Woke
from ..rules.movement import way_home
from ..rules.position import Position
from ..rules.squares import level_of
from ..rules.view import View
from ..story.ending import talisman_hiding_place
from .orders_draft import OrdersDraft


class Timeline:
    def __init__(self, view: View, draft: OrdersDraft | None = None, illegal: Verdict | None = None) -> None:
        self.view = view
        self.draft = draft
        self.illegal = illegal
        self.turns = len(view.chapters)
        self.go_live()

    def go_live(self) -> None:
        self.go_to(self.turns)
        self.live = True

    def go_to(self, turn: int, event: int | None = None) -> None:
        self.turn, self.event, self.live = turn, event, False

    def step(self, steps: int) -> None:
        last = self.length
        place = max(1, min(last, (last if self.live else self.turn) + steps))
        self.go_live() if place == last else self.go_to(place)

    @property
    def length(self) -> int:
        return self.turns + 1 if self.draft or self.illegal else self.turns

    @property
    def breach(self) -> Breach | None:
        """Where the illegal turn broke its rule, while that turn is the one in view."""
        return self.illegal.breach if self.illegal and self.live else None

    @property
    def ordering(self) -> OrdersDraft | None:
        return self.draft if self.live else None

    @property
    def at_start(self) -> bool:
        return self.length == 1 if self.live else self.turn == 1

    @property
    def position(self) -> Position | None:
        if self.ordering:
            return self.ordering.plan.after
        if self.breach and self.breach.position:
            return self.breach.position
        position = self.view.chapters[self.turn - 1].position
        return position if position is None or self.event is None else position_at(self.view, self.turn, self.event)

    def label(self) -> str:
        if self.illegal and self.live:
            return f"Turn {self.illegal.turn}: illegal"
        return "Your orders" if self.ordering else f"Turn {self.turn} of {self.turns}"

    def picture(self, cards_shown: bool) -> tuple[Scene | None, Marks]:
        view, position = self.view if cards_shown else self.view._replace(cards={}), self.position
        if position is None:
            return None, Marks()
        if self.breach:
            return breach_picture(view, self.breach)
        if self.ordering:
            plan, marks = self.ordering.plan, self.ordering.marks()
            begun = plan.orders.moves or plan.orders.actions  # Until then, the arrows are the opponent's.
            scene = scene_of_view(view, position, plan.events if begun else None)
        else:
            scene, marks = scene_at(view, self.turn, self.event), Marks()
        return scene, marks._replace(way_home=way_home(position)[1:], wakeable=marks.wakeable if cards_shown else ())

    def first_look(self) -> str:
        """The square on which the board opens."""
        position = self.position
        if self.ordering and self.ordering.selected:
            return self.ordering.selected_square
        if self.breach:
            _, marks = breach_picture(self.view, self.breach)
            return next(iter(marks.faults), "") or self.busiest()
        over = position and position.ending
        return (over and talisman_hiding_place(self.view)) or self.busiest()

    def busiest(self) -> str:
        """A square on the level where most is to be seen of this turn."""
        chapter = self.view.chapters[self.turn - 1]
        if chapter.position is None:
            return ""
        squares = [event.square for event in (*chapter.outcome, *chapter.events) if isinstance(event, Searched | Woke)]
        squares += [event.path[-1] for event in chapter.events if isinstance(event, Moved)]
        squares += [unit.square for unit in chapter.position.on_board("good")]
        levels = [level_of(square) for square in squares]
        return max(squares, key=lambda at: levels.count(level_of(at)), default=chapter.position.layout.main_entrance)
