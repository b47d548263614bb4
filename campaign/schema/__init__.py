"""The stored format of journals, exports and backups, declared apart from the models.

These declarations are today's version. `upgrades` brings every earlier one up to it.
"""
