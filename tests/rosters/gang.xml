<?xml version="1.0" encoding="UTF-8"?>
<gang>
  <gang_name>Sump Larks</gang_name><gang_type>Van Saar</gang_type><credits>35</credits><gang_rating>634</gang_rating>
  <territories>
    <territory><territory_name>Slag</territory_name><territory_income>15</territory_income></territory>
    <territory><territory_name>Water Still</territory_name><territory_income>D6x10</territory_income></territory>
  </territories>
  <gang_stash><stash_item>Massive Club</stash_item><stash_item>Lucky Tooth</stash_item></gang_stash>
  <gangers>
    <ganger>
      <name>Mother Ash</name><type>Leader</type><m>4</m><ws>5</ws><bs>4</bs><s>3</s><t>3</t><w>1</w><i>4</i><a>1</a><ld>8</ld><xp>74</xp>
      <equipment>
        <equipment_item><equipment_name>Knife</equipment_name><equipment_qty>1</equipment_qty></equipment_item>
        <equipment_item><equipment_name>Mesh Armor</equipment_name><equipment_qty>1</equipment_qty></equipment_item>
        <equipment_item><equipment_name>Eye Bionic</equipment_name><equipment_qty>1</equipment_qty></equipment_item>
        <equipment_item><equipment_name>Las Pistol</equipment_name><equipment_qty>2</equipment_qty></equipment_item>
      </equipment>
      <skills><skill>Medic</skill></skills><injuries><injury>Blinded (Right)</injury></injuries><cost>225</cost><notes/>
    </ganger>
    <ganger>
      <name>Renée &amp;quot;Slag&amp;quot;</name><type>Ganger</type><m>4</m><ws>2</ws><bs>3</bs><s>3</s><t>3</t><w>1</w><i>3</i><a>1</a><ld>6</ld><xp>31</xp>
      <equipment>
        <equipment_item><equipment_name>Shotgun</equipment_name><equipment_qty>1</equipment_qty></equipment_item>
        <equipment_item><equipment_name>Man-stopper Shotgun Shell</equipment_name><equipment_qty>1</equipment_qty></equipment_item>
      </equipment>
      <skills/><injuries><injury>Partially Deafened</injury><injury>Partially Deafened</injury><injury>Hand Injury (Left)</injury></injuries>
      <cost>75</cost><notes>Lost 2 fingers</notes>
    </ganger>
    <ganger>
      <name>Two-Spoons</name><type>Juve</type><m>4</m><ws>3</ws><bs>3</bs><s>3</s><t>3</t><w>1</w><i>3</i><a>1</a><ld>6</ld><xp>24</xp>
      <equipment><equipment_item><equipment_name>Stub Gun</equipment_name><equipment_qty>1</equipment_qty></equipment_item></equipment>
      <skills/><injuries/><cost>35</cost><notes/>
    </ganger>
    <ganger>
      <name>Wick</name><type>Ganger</type><m>4</m><ws>3</ws><bs>3</bs><s>3</s><t>3</t><w>1</w><i>3</i><a>1</a><ld>7</ld><xp>45</xp>
      <equipment><equipment_item><equipment_name>No equipment found</equipment_name><equipment_qty>0</equipment_qty></equipment_item></equipment>
      <skills/><injuries/><cost>50</cost><notes/>
    </ganger>
    <ganger>
      <name>Old Tam</name><type>Heavy</type><m>4</m><ws>3</ws><bs>3</bs><s>3</s><t>3</t><w>1</w><i>3</i><a>1</a><ld>7</ld><xp>66</xp>
      <equipment/><skills/><injuries/><cost>60</cost><notes/>
    </ganger>
    <ganger>
      <name>Whisker</name><type>Ratskin Scout</type><m>4</m><ws>3</ws><bs>3</bs><s>3</s><t>3</t><w>1</w><i>4</i><a>1</a><ld>7</ld><xp>0</xp>
      <equipment><equipment_item><equipment_name>Club</equipment_name><equipment_qty>1</equipment_qty></equipment_item></equipment>
      <skills><skill>Dodge</skill></skills><injuries/><cost>75</cost><notes/>
    </ganger>
  </gangers>
</gang>
