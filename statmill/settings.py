"""What `statmill.toml` and the environment can set."""

import difflib
import os
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as EnvironmentValueError

from statmill.model.errors import UsageError
from statmill.model.options import TextOptions

Share = Annotated[float, Field(ge=0, le=1)]
URL_SETTINGS = ("storage_url", "database_url")
TEXT_DEFAULTS = TextOptions()


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Limits(Section):
    max_bytes: PositiveInt = 500_000_000
    max_pages: PositiveInt = 5_000
    max_pixels: PositiveInt = TEXT_DEFAULTS.max_pixels
    max_unpacked_bytes: PositiveInt = TEXT_DEFAULTS.max_unpacked_bytes
    seconds_per_page: PositiveFloat = 120
    """Several times what OCR needs for a dense page on a busy core."""
    memory_mb: PositiveInt = 4096
    pages_per_range: PositiveInt = 16
    """The unit of parallel work, and the most that a killed worker loses."""


class Ocr(Section):
    enabled: bool = TEXT_DEFAULTS.ocr
    languages: tuple[str, ...] = TEXT_DEFAULTS.ocr_languages


class Checks(Section):
    min_text_quality: Share = 0.7
    """Below it the labels cannot be trusted, however well the digits are confirmed."""
    max_misused_share: Share = 0.005
    """Lets a long document keep a stray page number inside a table's frame."""
    max_flagged_share: Share = 0.05


class Sensors(Section):
    interval_seconds: PositiveInt = 15
    settle_seconds: Annotated[float, Field(ge=0)] = 10
    """How long a file in the inbox must stay unchanged to count as copied."""


class Review(Section):
    batch_seconds: Annotated[float, Field(ge=0)] = 60
    """Decisions made within this time share one release."""
    sample_size: Annotated[int, Field(ge=0)] = 300
    """Unflagged values to check. With no error among 300, the rate is under 1.3%."""


class Upgrades(Section):
    promote: Literal["auto", "manual"] = "auto"


class Ui(Section):
    host: str = "127.0.0.1"
    """Where the review pages listen. Dagster's UI has no sign-in and stays on loopback."""
    port: Annotated[int, Field(ge=1, le=65534)] = 3000
    """Dagster's UI. The review pages take the next one."""
    dagster_url: str = ""
    pages_url: str = ""

    @property
    def dagster_link(self) -> str:
        return self.dagster_url.rstrip("/") or f"http://127.0.0.1:{self.port}"

    @property
    def pages_link(self) -> str:
        return self.pages_url.rstrip("/") or f"http://127.0.0.1:{self.port + 1}"


class Collection(Section):
    publisher: str = ""
    locale: str = ""
    legend: dict[str, str] = {}
    aliases: dict[str, str] = {}
    supersedes: dict[str, str] = {}
    fiscal_year_start: Annotated[int, Field(ge=1, le=12)] | None = None
    ignore_tables: tuple[str, ...] = ()

    @field_validator("locale")
    @classmethod
    def _is_known(cls, locale: str) -> str:
        from statmill.readings.customs import locale_to_customs

        try:
            if locale:
                locale_to_customs(locale)
        except UsageError:
            raise ValueError("it should be a locale such as de or pt_BR") from None
        return locale


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_nested_delimiter="__", extra="forbid", frozen=True)

    site: str = "local"
    storage_url: str = ""
    database_url: str = ""
    parser: str = ""
    workers: PositiveInt | None = None
    batch_size: PositiveInt = 200
    limits: Limits = Limits()
    ocr: Ocr = Ocr()
    checks: Checks = Checks()
    sensors: Sensors = Sensors()
    review: Review = Review()
    upgrades: Upgrades = Upgrades()
    ui: Ui = Ui()
    collections: dict[str, Collection] = {}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    def collection(self, name: str) -> Collection:
        return self.collections.get(name) or Collection()

    @property
    def text_options(self) -> TextOptions:
        return TextOptions(
            parser=self.parser,
            max_pixels=self.limits.max_pixels,
            max_unpacked_bytes=self.limits.max_unpacked_bytes,
            ocr=self.ocr.enabled,
            ocr_languages=self.ocr.languages,
        )


def load_settings(path: Path, restricted: bool = False) -> Settings:
    """The file's settings under those of the environment.

    A restricted site reads only variables of its own, so that the URLs meant for the cloud can
    never receive its documents.
    """
    values = _read_toml(path)
    scope = "ONPREM_" if restricted else ""
    for name in URL_SETTINGS:
        variable = scope + name.upper()
        if urlsplit(str(values.get(name, ""))).password:
            raise UsageError(f"{path}: {name} holds a password. Set {variable} instead.")
        if url := os.environ.get(variable):
            values[name] = url
    values["_env_prefix"] = f"STATMILL_{scope}"
    try:
        return Settings(**values)
    except EnvironmentValueError as error:
        raise UsageError(f"A STATMILL_ variable is wrong: {error}.") from None
    except ValidationError as error:
        raise UsageError("\n".join(_complaints(path, scope, error))) from None


def read_text(path: Path) -> str:
    """A file that a steward edits, however an editor saved it. Empty if there is none."""
    if not path.is_file():
        return ""
    data = path.read_bytes()
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None


def _complaints(path: Path, scope: str, error: ValidationError) -> list[str]:
    models: list[type[BaseModel]] = [Settings, *Section.__subclasses__()]
    known = [name for model in models for name in model.model_fields]
    complaints = []
    for fault in error.errors():
        parts = [str(part) for part in fault["loc"]]
        variable = f"STATMILL_{scope}{'__'.join(parts).upper()}"
        place = variable if variable in os.environ else f"{path}: {'.'.join(parts)}"
        if fault["type"] != "extra_forbidden":
            message = fault["msg"].removeprefix("Value error, ")
            complaints.append(f"{place}: {message}, not {fault['input']!r}.")
        elif parts[-1] in known:
            complaints.append(f"{place} belongs in another section.")
        else:
            near = difflib.get_close_matches(parts[-1], known, 1)
            complaints.append(f"{place} is no setting." + "".join(f" Is it {n}?" for n in near))
    return complaints
