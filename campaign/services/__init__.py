"""What changes a campaign, in one module for each subject."""
