from recovery.models.captives import Deal, Offer, OfferedCaptive
from recovery.models.markers import MarkerTap
from recovery.models.steps import Answer, Step

__all__ = ["Answer", "Deal", "MarkerTap", "Offer", "OfferedCaptive", "Step"]
