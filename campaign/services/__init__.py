"""Services that change a campaign, in one module for each subject."""
