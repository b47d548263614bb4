from recovery.models.captives import Deal, Offer, OfferedCaptive
from recovery.models.steps import Answer, Step

__all__ = ["Answer", "Deal", "Offer", "OfferedCaptive", "Step"]
