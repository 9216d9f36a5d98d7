"""Put realistic errors into a clean table, to test a detector or to train one."""

from cellsift.injection.injector import KINDS, Injection, Injector, inject

__all__ = ["KINDS", "Injection", "Injector", "inject"]
