from dataclasses import replace

import pytest

from dani_model.storage.active_run import ActiveRun
from dani_model.storage.library import library_for


@pytest.fixture
def kept(pets_file):
    """Makes the library whose current run is the one given, so that the app opens it without training."""

    def library_with(run):
        library = library_for(pets_file, run.snapshot.settings.model)
        ActiveRun(run, library.store).keep(replace(run, source=library.source.stamped()))
        return library

    return library_with
