"""The kinds of value that keys take, and the base of every mapping of keys."""

import os
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, WithJsonSchema

from reportgen.errors import suggestion
from reportgen.labels import canonical, tidy
from reportgen.stats.catalogue import METRICS


def _text(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value if value is None or isinstance(value, list | tuple | dict | set) else str(value)


def _filled(text: str) -> str:
    if not text:
        raise ValueError("This is empty. Give a value, or remove the key.")
    return text


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def as_list(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy and pandas
        value = value.tolist()
    return value if isinstance(value, list | tuple) else [value]


def shape(value: Any) -> str:
    return "<mapping>" if isinstance(value, dict | BaseModel) else "<value>"


def _joined(value: Any) -> Any:
    return "\n".join(value) if isinstance(value, list) and all(isinstance(v, str) for v in value) else value


def _metric(name: str) -> str:
    if name.lower() not in METRICS:
        raise ValueError(f"There is no metric {name!r}. {suggestion(name, METRICS, 'metrics')}")
    return name.lower()


Text = Annotated[str, BeforeValidator(_text), WithJsonSchema({"type": ["string", "number", "boolean"]})]
Name = Annotated[Text, AfterValidator(tidy), AfterValidator(_filled)]
Label = Annotated[Text, AfterValidator(canonical), AfterValidator(_filled)]
Share = Annotated[float, Field(gt=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
AnyCase = BeforeValidator(_lower)
Labels = Annotated[list[Label], BeforeValidator(as_list, json_schema_input_type=list[Label] | Label)]
Names = Annotated[list[Name], BeforeValidator(as_list, json_schema_input_type=list[Name] | Name)]
MetricName = Annotated[Name, AfterValidator(_metric)]
MetricNames = Annotated[list[MetricName], BeforeValidator(as_list, json_schema_input_type=list[Name] | Name)]
Edges = Annotated[list[float], BeforeValidator(as_list, json_schema_input_type=list[float] | float)]
Lines = Annotated[Text, BeforeValidator(_joined), WithJsonSchema({"type": ["string", "number", "array"]})]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True, frozen=True)

    def given(self, *keys: str) -> list[str]:
        return [key for key in keys if key in self.model_fields_set and getattr(self, key) is not None]


def key(description: str, default: Any = None, **constraints: Any) -> Any:
    return Field(default, description=description, **constraints)


def short_for(name: str, section: type[Section]) -> BeforeValidator:
    """Lets a bare value stand for the mapping that has it under `name`."""

    def expanded(value: Any) -> Any:
        return value if isinstance(value, dict | section) else {name: value}

    return BeforeValidator(expanded, json_schema_input_type=section | str)
