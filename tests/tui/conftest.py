from dataclasses import replace

import pytest

from dani_model.storage.library import Job, library_for


@pytest.fixture
def kept(pets_file):
    """Makes the library whose current run is the one given, so that the app opens it without training."""

    def library_with(run):
        library = library_for(pets_file, run.snapshot.settings.model)
        Job(run, library.shelf).keep(replace(run, source=library.source.stamped()))
        return library

    return library_with
