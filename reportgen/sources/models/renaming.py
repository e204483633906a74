"""`model.labels`: the true label that each of a model's own answers stands for."""

from reportgen.config import Config
from reportgen.errors import ReportgenError, listed, quoted
from reportgen.predictions import Coded
from reportgen.sources.classes import Seen
from reportgen.sources.tables.column import renamed

from .answers import Spellings


class Renaming:
    def __init__(self, config: Config, index: int) -> None:
        self.key = f"models[{index}].labels" if config.models else "model.labels"
        self._where = config.where(*config.model_key(index), "labels")
        self._labels = config.all_models[index].labels or {}
        self._spellings = Spellings(self._labels)

    def label(self, answer: str) -> str:
        """Returns the label for an answer. One that is not listed stands for itself."""
        listed_as = self._spellings.meant_by(answer)
        return answer if listed_as is None else self._labels[listed_as]

    def classes(self, answers: list[str]) -> list[str]:
        """Returns the labels for a model's classes, each of which has a score of its own."""
        answer_for: dict[str, str] = {}
        for answer in answers:
            label = self.label(answer)
            if label in answer_for:
                raise ReportgenError(
                    f"{self._where}: {listed([answer_for[label], answer])} would both be {quoted(label)}, "
                    "but each has a score of its own. Give each of the model's classes its own label."
                )
            answer_for[label] = answer
        return list(answer_for)

    def keys(self, column_by_class: dict[str, str]) -> dict[str, str]:
        return dict(zip(self.classes(list(column_by_class)), column_by_class.values()))

    def column(self, answers: Coded) -> Coded:
        if not self._labels:
            return answers
        labels = list(map(self.label, answers.names))
        return renamed(answers, labels, list(dict.fromkeys(labels)))

    def marked(self, seen: Seen) -> Seen:
        """Lets a refusal of these labels name the key that would mend it."""
        return seen._replace(labels_key=self.key, renamed=bool(self._labels))
