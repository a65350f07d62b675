"""Tests that need no browser, but that `make quick` leaves to `make test`.

Each entry is part of a test's id. A new test can also be marked with `@pytest.mark.slow`.
"""

SLOW = (
    # They train whole runs, or a class's worth of them.
    "runs/test_diagnosis.py",
    "live/work/test_full_class.py",
    "homework/test_homework.py",
    "homework/test_credit.py",
    "test_the_claim_is_true",
    "test_the_challenge_can_be_met",
    "test_defaults_succeed",
    "test_six_sigmoid_layers",
    "test_a_script_ends_at_the_engines_weights",
    "test_a_solution",
    "test_examples_run_in_order",
    "test_scikit_learns_own_checks",
    "test_live_mnist_figures",
    "test_the_cache_is_bounded",
    "test_sheets_differ",
    # They start other processes, or load PyTorch.
    "live/work/test_faults.py",
    "live/work/test_scheduler.py",
    "test_a_script_runs_from_any_folder",
    "test_a_search_over_a_pipeline",
    "test_a_search_names_a_part_in_workers_that_lack_it",
    "pytorch",
    # They draw many figures, or read large pictures.
    "figures/",
    "handwriting/test_photos.py",
    "test_figures_are_written_in_both_formats",
    "test_figures_and_the_film_are_drawn",
    "test_the_site_plays_a_film",
    "test_a_diverged_run_is_a_result",
    "test_the_figures_hold_the_network",
    "test_the_animation_is_made",
    "test_nothing_said_or_drawn",
    "test_every_form_of_picture",
)
