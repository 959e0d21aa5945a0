"""Where the shipped models, samples and settings are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def _shipped(in_wheel: str, in_checkout: str) -> Path:
    return PACKAGE / in_wheel if (PACKAGE / in_wheel).is_dir() else PACKAGE.parent / in_checkout


MODELS = _shipped("models", "models")
SAMPLE_CORPUS = _shipped("sample_corpus", "sample_corpus")
STREAMLIT_SETTINGS = _shipped("app/.streamlit", ".streamlit") / "config.toml"
APP_SCRIPT = PACKAGE / "app" / "streamlit_app.py"
DATABASE_VARIABLE = "TLINKER_DATABASE"
