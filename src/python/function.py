"""
title: valvegate
description: Decides what the GitHub Copilot plugin's agent may run, read, write and fetch.
version: @VERSION@
license: MIT
"""

from pydantic import BaseModel, Field  # noqa: F401


class Valves(BaseModel):
    # @VALVES@
    pass


PACKED_WASM = """
@WASM@"""
