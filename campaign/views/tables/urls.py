from django.urls import path

from campaign.views.tables import editor, listing, lists, table_files

urlpatterns = [
    path("campaigns/<int:pk>/tables/", listing.tables, name="tables"),
    path("campaigns/<int:pk>/tables/new/", editor.add, name="add_table"),
    path("campaigns/<int:pk>/tables/export/", table_files.export, name="export_tables"),
    path("campaigns/<int:pk>/tables/import/", table_files.upload, name="import_tables"),
    path("campaigns/<int:pk>/tables/<slug:table_id>/", listing.table, name="house_table"),
    path("campaigns/<int:pk>/tables/<slug:table_id>/edit/", editor.edit, name="edit_table"),
    path("campaigns/<int:pk>/tables/<slug:table_id>/fill/", editor.fill, name="fill_table"),
    path("campaigns/<int:pk>/tables/<slug:table_id>/reset/", editor.reset, name="reset_table"),
    path("campaigns/<int:pk>/lists/<slug:list_id>/", lists.index, name="house_list"),
    path("campaigns/<int:pk>/lists/<slug:list_id>/edit/", lists.edit, name="edit_list"),
    path("campaigns/<int:pk>/lists/<slug:list_id>/paste/", lists.paste, name="paste_list"),
    path("campaigns/<int:pk>/lists/<slug:list_id>/reset/", lists.reset, name="reset_list"),
]
