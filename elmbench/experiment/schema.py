"""What a config may say. docs/configs.md describes each key."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator


def _printable(name: str) -> str:
    if not name.strip() or not name.isprintable() or len(name) > 120:
        raise ValueError("a name must be one line of 1 to 120 printable characters")
    return name


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


Name = Annotated[str, BeforeValidator(_as_text), AfterValidator(_printable)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Named(Section):
    """A list item that may be written as just its name."""

    name: Name

    @model_validator(mode="before")
    @classmethod
    def _expand(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class Splits(Section):
    repeats: int = Field(default=10, ge=1, le=100_000)
    train_fraction: float = Field(default=2 / 3, gt=0, lt=1)


class DatasetConfig(Named):
    pass


class Override(Section):
    """Parameters for one data set."""

    dataset: Name | None = None
    params: dict[str, Any]


class MethodConfig(Named):
    method: str | None = None
    params: dict[str, Any] = {}
    overrides: list[Override] = []

    @model_validator(mode="before")
    @classmethod
    def _name_after_method(cls, value: Any) -> Any:
        if isinstance(value, dict) and "name" not in value and isinstance(value.get("method"), str):
            return {"name": value["method"], **value}
        return value


class Config(Section):
    name: Name
    seed: int = Field(0, ge=0)
    paper: Literal["trop-elm-2011"] | None = None
    datasets: list[DatasetConfig] = Field(min_length=1)
    splits: Splits = Splits()
    methods: list[MethodConfig] = Field(min_length=1)
