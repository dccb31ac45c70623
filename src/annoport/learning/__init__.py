"""Learners that know nothing of any task: hashed features, classifiers, chains, trees and word classes."""
