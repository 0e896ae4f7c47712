"""Every target, by name."""

from tests.fuzz import configurations, dependencies, documents, replies, reports

TARGETS = (
    replies.TARGETS | dependencies.TARGETS | reports.TARGETS | configurations.TARGETS | documents.TARGETS
)
