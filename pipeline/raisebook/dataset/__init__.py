"""The exported dataset folder: its shapes, and reading it.

The shapes are TypedDicts that pydantic validates and turns into JSON Schemas. Readers that must start
quickly import them under `TYPE_CHECKING` only.
"""
