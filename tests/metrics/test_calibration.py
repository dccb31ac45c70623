import numpy as np
import pytest

from annoport.metrics import calibration_of, expected_calibration_error


def test_honest_confidence_has_no_error_and_inflated_confidence_does():
    rng = np.random.default_rng(0)
    confidence = rng.random(50_000)
    correct = rng.random(50_000) < confidence
    assert expected_calibration_error(confidence, correct) < 0.01
    assert expected_calibration_error(np.sqrt(confidence), correct) == pytest.approx(1 / 6, abs=0.01)


def test_errors_cancel_only_within_a_bin():
    assert expected_calibration_error(np.float32([0.7, 0.79]), [True, False]) == pytest.approx(0.245)
    assert expected_calibration_error([0.69, 0.7], [True, False]) == pytest.approx(0.505)


def test_unmarked_values_are_left_out():
    assert calibration_of(np.array([np.nan, 1]), np.array([False, True])).accuracy == 1
    assert calibration_of(np.array([np.nan]), np.array([True])) is None
