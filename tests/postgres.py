"""A database of its own on the Postgres that the environment names, for a real site."""

import os
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest

POSTGRES = os.environ.get("AFTERMATH_TEST_POSTGRES")


@pytest.fixture
def admin():
    with psycopg.connect(POSTGRES, autocommit=True) as connection:
        yield connection


@pytest.fixture
def database(admin):
    name = f"test_site_{uuid4().hex}"
    admin.execute(f"CREATE DATABASE {name}")
    yield name
    admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def url_of(database):
    return urlsplit(POSTGRES)._replace(path=database).geturl()
